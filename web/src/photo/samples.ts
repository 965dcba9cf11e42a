import type { PhotoEntry } from './photo';
import astronaut from './samples/astronaut.webp';
import chelsea from './samples/chelsea.webp';
import coffee from './samples/coffee.webp';
import rocket from './samples/rocket.webp';

function sample(name: string, url: string, credit: string): PhotoEntry {
  return { id: name, name, credit, thumbnail: url, read: async () => (await fetch(url)).blob() };
}

/** Photos from scikit-image's data set, as new entries with no work. */
export function samples(): [PhotoEntry, ...PhotoEntry[]] {
  return [
    sample('Astronaut', astronaut, 'NASA, public domain'),
    sample('Coffee', coffee, 'Rachel Michetti, CC0'),
    sample('Cat', chelsea, 'Stéfan van der Walt, CC0'),
    sample('Rocket', rocket, 'SpaceX, public domain'),
  ];
}
