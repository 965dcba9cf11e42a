import { job } from './job.js';

job().then((text) => (document.querySelector('output').textContent = text));
