/** A point cloud as a binary PLY, which MeshLab, Blender and Open3D read. */
export function encodePly(cloud: {
  readonly positions: Float32Array;
  readonly colors?: Uint8Array | undefined;
}): Uint8Array<ArrayBuffer> {
  const { positions, colors } = cloud;
  const points = positions.length / 3;
  const header = new TextEncoder().encode(
    [
      'ply',
      'format binary_little_endian 1.0',
      `element vertex ${points}`,
      ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
      ...(colors ? ['red', 'green', 'blue'] : []).map((channel) => `property uchar ${channel}`),
      'end_header\n',
    ].join('\n'),
  );
  const stride = colors ? 15 : 12;
  const file = new Uint8Array(header.length + points * stride);
  file.set(header);
  const body = new DataView(file.buffer, header.length);
  for (let point = 0; point < points; point++) {
    for (let i = 0; i < 3; i++) {
      body.setFloat32(point * stride + 4 * i, positions[3 * point + i] ?? 0, true);
      if (colors) body.setUint8(point * stride + 12 + i, colors[3 * point + i] ?? 0);
    }
  }
  return file;
}
