import { readImage } from 'histocut';
import { job } from '../../job.js';

export async function POST(request) {
  const { width } = await readImage(await request.blob());
  return new Response(`${await job()} ${width}`);
}
