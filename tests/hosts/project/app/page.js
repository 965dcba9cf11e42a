'use client';
import 'histocut/element';
import { useEffect, useState } from 'react';
import { job } from '../job.js';

export default function Page() {
  const [text, setText] = useState('');
  useEffect(() => void job().then(setText), []);
  return (
    <>
      <output>{text}</output>
      <histocut-editor labels="a, b" />
    </>
  );
}
