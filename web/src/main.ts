import { acceptFiles } from './shell/files';
import { startRouter } from './shell/router';
import { notice } from './ui/notice';
import { views } from './views';

document.body.append(notice);
const currentView = startRouter(views);
acceptFiles((files) => {
  void currentView().then((view) => view?.openFiles(files));
});
