/** Tells the cow classifier's process its `rowWaitMs`. */
export const ROW_WAIT_VARIABLE = 'KAPPABENCH_ROW_WAIT_MS'
