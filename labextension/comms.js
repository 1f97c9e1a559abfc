// JupyterLab keeps every closed connection for as long as its kernel lives. Through the callbacks
// it keeps the widget and its elements too, so each run of a cell would add to the page's memory.

export function releaseClosedWidgets({ sessionContext }) {
  const open = new Map();
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    const id = content.comm_id;
    if (header.msg_type === "comm_open") open.set(id, sessionContext.session?.kernel?._comms?.get(id));
    if (header.msg_type !== "comm_close") return;
    if (open.get(id)) Object.assign(open.get(id), { onMsg: null, onClose: null });
    open.delete(id);
  });
}
