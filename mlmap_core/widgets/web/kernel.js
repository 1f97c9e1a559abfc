// Whether the kernel that made a widget is still there.

/** Call `report(live)` now and whenever the kernel goes or returns. Returns how to stop. */
function watchKernel(model, el, report) {
  const manager = model.widget_manager;
  const session = manager?.context?.sessionContext;
  const kernelId = manager?.kernel?.id;
  const look = () => {
    const kernel = session?.session?.kernel;
    const reachable = kernel?.id === kernelId && kernel?.connectionStatus === "connected";
    report(!el.closest(".jupyter-widgets-disconnected") && (!session || reachable));
  };
  const lookSoon = () => setTimeout(look); // after ipywidgets has marked the view
  const signals = session ? [session.kernelChanged, session.connectionStatusChanged] : [];
  for (const signal of signals) signal.connect(lookSoon);
  model.on("comm_live_update", lookSoon);
  look();
  return () => signals.forEach((signal) => signal.disconnect(lookSoon));
}
