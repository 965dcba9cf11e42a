import { annotateCommand } from './annotate.js';
import type { Command } from './command.js';
import { cutoutCommand } from './cutout.js';
import { homographiesCommand } from './homographies.js';
import { planesCommand } from './planes.js';
import { rectifyCommand } from './rectify.js';
import { segmentCommand } from './segment.js';
import { stereoCommand } from './stereo.js';

export const commands: Record<string, Command> = {
  cutout: cutoutCommand,
  segment: segmentCommand,
  annotate: annotateCommand,
  stereo: stereoCommand,
  rectify: rectifyCommand,
  planes: planesCommand,
  homographies: homographiesCommand,
};
