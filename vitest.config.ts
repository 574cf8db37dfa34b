import { defineConfig } from 'vitest/config'

// Real servers fill two cores, so these files run one at a time, after the unit tests.
const onServers = (name: string, folders: string) => ({
  extends: true as const,
  test: {
    name,
    include: [`test/${folders}/**/*.test.ts`],
    fileParallelism: false,
    sequence: { groupOrder: 1 },
    testTimeout: 240_000,
    hookTimeout: 600_000,
  },
})

export default defineConfig({
  oxc: { target: 'node20' },
  test: {
    setupFiles: ['test/support/seed-properties.ts'],
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      onServers('servers', '{contract,e2e}'),
      onServers('long', 'long'),
      onServers('web', 'web'),
      onServers('docker', 'docker'),
    ],
  },
})
