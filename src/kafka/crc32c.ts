// A container on a Mac sees the host's packages, whose native code it cannot load.
export const { crc32c }: { crc32c(bytes: Uint8Array): number } = await import('@node-rs/crc32').catch(
  () => import('./portable-crc32c.ts'),
)
