import { defineConfig } from 'vite'

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // One script from loopback: no view then waits for code of its own.
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    // Material marks its modules for server rendering, which is not used here.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    license: { fileName: 'licenses.md' },
  },
})
