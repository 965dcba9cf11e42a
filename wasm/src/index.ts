// Both entries are built from this file. They differ only in what `#backend` stands for.
export { fromCocoRle, toCocoRle } from './coco-rle.js';
export type { AnyCocoRle, CocoRle, DecodedMask } from './coco-rle.js';
export type { Color } from './color.js';
export { cutout, evaluateEnergy } from './cutout.js';
export type { CutWeights, CutoutMethod, CutoutOptions, CutoutResult, Prior } from './cutout.js';
export { createEditor } from './editor/cutout-editor.js';
export type { Editor, EditorOptions } from './editor/cutout-editor.js';
export type { EditResult, Editing, EditingOptions } from './editor/editing.js';
export { createLabelEditor } from './editor/label-editor.js';
export type { LabelEditor, LabelEditorOptions } from './editor/label-editor.js';
export type { SavedWork } from './editor/saved.js';
export { HistocutError } from './error.js';
export type { ErrorCode } from './error.js';
export { applyMask } from './finish/apply-mask.js';
export type { FinishOptions, FinishedImage } from './finish/apply-mask.js';
export { fitHomographies, fitPlanes } from './fit.js';
export type {
  Depth,
  FitOptions,
  FittedPlane,
  HomographiesResult,
  HomographyOptions,
  PlaneOptions,
  PlanesResult,
} from './fit.js';
export { matte } from './matte.js';
export type { Matte, MatteOptions } from './matte.js';
export { fromPolygons, toCocoPolygons, toPolygons, toSvgPath } from './polygons.js';
export type { AnyRing, Polygon, PolygonOptions, Ring } from './polygons.js';
export { readDepth } from './read-depth.js';
export type { DecodedDepth, DepthSource } from './read-depth.js';
export { readImage } from './read-image.js';
export type { ImageSource } from './read-image.js';
export { setAssetUrl } from './runtime/modules.js';
export { segment } from './segment.js';
export type { LabelledBox, SegmentOptions, SegmentResult } from './segment.js';
export { minCut, minimize } from './solvers.js';
export type {
  Grid,
  GridMinCutOptions,
  LabelDistance,
  MinCutOptions,
  MinCutResult,
  MinimizeMethod,
  MinimizeOptions,
  MinimizeResult,
  Numbers,
} from './solvers.js';
export { stereo, toDepth, toPointCloud } from './stereo.js';
export type * from './stereo.js';
export type * from './types.js';
export { matchFeatures, rectify } from './views.js';
export type { FeatureMatches, RectifiedPair } from './views.js';
