import { Desk } from '../../photo/desk';

/** Compare draws on the same work. */
export const cutoutDesk = new Desk('cutout');
