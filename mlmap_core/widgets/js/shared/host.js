// What our widgets need from whatever shows them: Jupyter, or a page that stands in for it.

/**
 * anywidget's model. Only Jupyter's has a `widget_manager`.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: (...details: any[]) => void) => void} on
 * @property {(event: string, listener: (...details: any[]) => void) => void} off
 * @property {(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 * @property {any} [widget_manager]
 */

/** @typedef {"explorers" | "derivations" | "drills"} Kind */
/**
 * The part of a notebook's record in which a widget keeps a student's work.
 * @typedef {object} WorkRecord
 * @property {(kind: Kind, name: string) => any} kept
 * @property {(kind: Kind, name: string, work: unknown) => void} keep
 * @property {(listener: () => void) => () => void} watch returns how to stop
 */

/**
 * The record of the notebook that shows a widget. Without our JupyterLab extension there is none.
 * @param {Model} model
 * @returns {WorkRecord | undefined}
 */
export function workRecord(model) {
  const record = Reflect.get(globalThis, "mlmapNotebooks")?.get(model.widget_manager?.context);
  return record?.keepsRecord ? record : undefined;
}

/**
 * Call from `initialize`. anywidget gives a widget two seconds to start, and after that drops every
 * message from the kernel, for good. A slow computer in the middle of Run All can take longer.
 * @param {Model} model
 */
export function keepListening(model) {
  model.widget_manager
    ?.get_model(model.get("own_id"))
    .then(async (/** @type {any} */ widget) => {
      try {
        await widget._handle_comm_msg({ content: { data: {} } });
      } catch {
        const stock = Object.getPrototypeOf(widget.constructor.prototype);
        widget.comm.on_msg(stock._handle_comm_msg.bind(widget));
        widget.comm.send({ method: "request_state" });
      }
    })
    .catch(console.error);
}

/**
 * Call `report` now, and whenever the kernel that made a widget goes or returns.
 * @param {Model} model
 * @param {HTMLElement} view
 * @param {(live: boolean) => void} report
 * @returns {() => void} how to stop
 */
export function followKernel(model, view, report) {
  const manager = model.widget_manager;
  const session = manager?.context?.sessionContext;
  const kernelId = manager?.kernel?.id;
  function look() {
    const kernel = session?.session?.kernel;
    const reachable = kernel?.id === kernelId && kernel?.connectionStatus === "connected";
    report(!view.closest(".jupyter-widgets-disconnected") && (!session || reachable));
  }
  const lookSoon = () => setTimeout(look); // after ipywidgets has marked the view
  const signals = session ? [session.kernelChanged, session.connectionStatusChanged] : [];
  for (const signal of signals) signal.connect(lookSoon);
  model.on("comm_live_update", lookSoon);
  look();
  return () => {
    for (const signal of signals) signal.disconnect(lookSoon);
    model.off("comm_live_update", lookSoon);
  };
}
