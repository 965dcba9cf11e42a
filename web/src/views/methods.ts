import type { CutoutMethod } from 'histocut/worker';

export interface Method {
  value: CutoutMethod;
  label: string;
  summary: string;
}

export const methods: Record<CutoutMethod, Method> = {
  auto: { value: 'auto', label: 'Auto', summary: 'The most accurate, and quick on large photos.' },
  onecut: { value: 'onecut', label: 'OneCut', summary: 'One exact cut that pulls the colours apart.' },
  grabcut: { value: 'grabcut', label: 'GrabCut', summary: 'Refits the colour models and cuts, in turn.' },
  ftr: { value: 'ftr', label: 'FTR', summary: 'OneCut with a volume term, by trust region.' },
};
