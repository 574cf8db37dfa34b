// The one-file adapter cannot hold a native module, so its build puts portable-crc32c.ts in its place.
export { crc32c } from '@node-rs/crc32'
