import { annotateCommand } from './annotate.js';
import type { Command } from './command.js';
import { cutoutCommand } from './cutout.js';
import { planesCommand } from './planes.js';
import { segmentCommand } from './segment.js';
import { stereoCommand } from './stereo.js';

export const commands: Record<string, Command> = {
  cutout: cutoutCommand,
  segment: segmentCommand,
  annotate: annotateCommand,
  stereo: stereoCommand,
  planes: planesCommand,
};
