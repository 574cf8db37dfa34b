import * as fc from 'fast-check'

fc.configureGlobal({ seed: 20_220_217 })
