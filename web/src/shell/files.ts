/** Hands over the files that are dropped anywhere on the page, or pasted. */
export function acceptFiles(open: (files: File[]) => void): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle('dropping', on);
  const take = (event: Event, transfer: DataTransfer | null): void => {
    if (!transfer?.files.length) return;
    event.preventDefault();
    open([...transfer.files]);
  };

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) highlight(false);
  });
  addEventListener('drop', (event) => {
    highlight(false);
    take(event, event.dataTransfer);
  });
  addEventListener('paste', (event) => {
    take(event, event.clipboardData);
  });
}
