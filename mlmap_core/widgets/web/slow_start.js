/**
 * anywidget gives a widget two seconds to start, and after that drops every message from the kernel,
 * for good. A slow computer in the middle of Run All can take longer. Then listen past anywidget.
 */
async function surviveSlowStart(model) {
  const widget = await model.widget_manager.get_model(model.get("own_id"));
  try {
    await widget._handle_comm_msg({ content: { data: {} } });
  } catch {
    const stock = Object.getPrototypeOf(widget.constructor.prototype);
    widget.comm.on_msg((message) => stock._handle_comm_msg.call(widget, message));
    widget.comm.send({ method: "request_state" });
  }
}

function initialize({ model }) {
  surviveSlowStart(model).catch(console.error); // not awaited: anywidget is waiting for us
}
