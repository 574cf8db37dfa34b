/** What a run will ask of its runtime, so that it is refused before anything starts. */
export interface RuntimeNeeds {
  java: boolean
  /** The most that are in use at one time. */
  ports: number
  /** The RAM of all services together. */
  memoryBytes: number
  /** The largest limit on a service's CPUs, if there is one. */
  cpus: number | null
  /** The user's files and folders that services use. The package and a service's own folder are always visible. */
  paths?: readonly string[]
  /** The user's programs that services start, each as the first word of its command. */
  programs?: readonly string[]
  /** The names of the environment variables that services inherit, such as secrets. */
  variables?: readonly string[]
  /** The hosts of the user's own servers that services connect to. */
  hosts?: readonly string[]
}

export interface Opening {
  signal: AbortSignal
  report: (activity: string) => void
}
