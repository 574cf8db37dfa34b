import { expect, test } from 'vitest'
import { checkOptions } from '../../../src/adapter/check-options.ts'

const stdin = { via: 'stdin', topic: 'in' }
const stdout = { via: 'stdout', topic: 'out' }
const pipe = { via: 'pipe', name: 'x', topic: 'other' }
const column = { name: 'a', type: 'text' }
const store = (table = [column]) => ({ via: 'stdout', places: [{ kind: 'hbase', name: 'rows', table }] })

test.each([
  ['line', [stdin, pipe], [stdout], 'With several inputs'],
  ['chunk', [stdin, pipe], [stdout], 'With several inputs'],
  ['marked', [stdin], [{ ...pipe, via: 'file' }], 'ordinary file is complete only'],
  ['line', [stdin], [], 'needs an output'],
  ['whole', [], [stdout], 'at least one input'],
  ['whole', [stdin, { ...stdin, topic: 'b' }], [stdout], 'Only one stream can be stdin'],
  ['whole', [stdin, { ...pipe, topic: 'in' }], [stdout], 'Two inputs read in'],
  ['whole', [{ ...pipe, name: 'y' }], [stdout], 'never says {{y}}'],
  ['whole', [{ ...pipe, name: '../x' }], [stdout], 'needs a name'],
  ['whole', [pipe], [{ ...pipe, topic: 'out' }], 'Two streams have the name x'],
  ['whole', [stdin], [{ ...stdout, topic: 'in' }], 'also an input'],
  ['whole', [stdin], [{ via: 'stdout' }], 'neither a topic nor a store'],
  ['whole', [stdin], [store([column, column])], 'needs a separator'],
  ['whole', [stdin], [store(), { ...store(), ...pipe }], 'Two outputs write to rows in hbase'],
  ['line', [stdin], [{ ...store(), printsSeq: true }], 'only "marked" can use'],
  ['marked', [stdin], [store(), pipe], 'needs printsSeq'],
])('%s from %j to %j is refused: %s', (progress, inputs, outputs, cause) => {
  expect(() => checkOptions({ program: { command: ['cat', '{{x}}'], progress }, inputs, outputs })).toThrow(cause)
})
