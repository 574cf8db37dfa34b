import { defineConfig } from 'vitest/config'

// Projects run one after another, in the order of `groupOrder`.
const onServers = (name: string, folders: string, groupOrder: number, maxWorkers: number) => ({
  extends: true as const,
  test: {
    name,
    include: [`test/${folders}/**/*.test.ts`],
    maxWorkers,
    sequence: { groupOrder },
    // The longest test takes two minutes, and over twice that on a busy host.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
})

export default defineConfig({
  oxc: { target: 'node26' },
  test: {
    setupFiles: ['test/support/seed-properties.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000, maxWorkers: 2 },
      },
      // These two judge nothing by the clock. Two files fill two cores, and a third would only starve their servers.
      onServers('servers', '{contract,e2e}', 1, 2),
      onServers('long', 'long', 2, 2),
      // These judge what was measured, or start whole clusters, so each file has the machine to itself.
      onServers('measurement', 'measurement', 3, 1),
      onServers('quiet', 'quiet', 4, 1),
      onServers('web', 'web', 5, 1),
      onServers('docker', 'docker', 6, 1),
    ],
  },
})
