import { InputError } from '../model/errors.ts'
import type { Axis } from '../model/scenario.ts'
import { type Declaration, declarations, type NativeKey, processorNames, type SettingName } from '../model/settings.ts'
import { storeNames } from '../model/sink.ts'
import { matchSpelling, suggest } from '../model/spelling.ts'
import { parseAmount } from '../model/units.ts'

export type AxisValue = Axis['values'][number]

const settingNames = Object.keys(declarations) as SettingName[]
/** Those that may also be written inside `load`. */
export const loadSettings: SettingName[] = ['rate', 'duration', 'shape', 'peakRate', 'shapePeriod', 'leadIn']
/** The servers that have settings of their own. */
export const nativeTargets: string[] = [...storeNames, ...processorNames.filter((name) => name !== 'adapter')]

/** A setting's right spelling. `others` are further words that the user may have meant. */
export function readSettingName(word: string, others: readonly string[] = []): string {
  const native = /^native\.([^.]*)\.?(.*)$/i.exec(word)
  if (!native) {
    const name = matchSpelling(word, settingNames)
    if (!name) throw new InputError(`unknown setting "${word}". ${suggest(word, [...settingNames, ...others])}`)
    return name
  }
  const [, server = '', setting] = native
  const target = matchSpelling(server, nativeTargets)
  if (!target) throw new InputError(`"${server}" takes no native settings. ${suggest(server, nativeTargets)}`)
  if (!setting) throw new InputError(`"${word}" lacks the setting's name, as in native.kafka.num.io.threads.`)
  return `native.${target}.${setting}`
}

/** Takes a name from `readSettingName`. */
export function emptyAxis(name: string): Axis {
  const declaration: Declaration | undefined = declarations[name as SettingName]
  const title = declaration?.title ?? name.replace(/^native\.(\w+)\./, '$1 ')
  return { name, key: declaration?.key ?? (name as NativeKey), title, values: [] }
}

/** Reads one value of a setting, such as `500ms`. Throws an `InputError` that says why, but not where. */
export function readSetting(name: string, written: unknown): AxisValue {
  if (name === 'command') return readCommand(written)
  if (typeof written !== 'string' && typeof written !== 'number' && typeof written !== 'boolean') {
    throw new InputError(
      written === null || written === undefined ? 'it has no value.' : 'a single value belongs here.',
    )
  }
  const declaration: Declaration | undefined = declarations[name as SettingName]
  if (!declaration || 'command' in declaration.form) return { value: written, label: String(written) }
  const { form } = declaration
  const text = String(written).trim()
  if ('choices' in form) {
    const value = readChoice(name === 'acks' && text === '-1' ? 'all' : text, form)
    return { value, label: value }
  }
  const { quantity, least, most } = form
  const value = parseAmount(text, quantity)
  if (value < least || value > most) {
    throw new InputError(`"${text}" is out of range. Give ${quantity.format(least)} to ${quantity.format(most)}.`)
  }
  const [, digits, unit = ''] = /^(.*[\d.])\s*([a-z]*)$/i.exec(text) ?? []
  const spelt = unit && matchSpelling(unit, Object.keys(quantity.units))
  return { value, label: spelt ? `${digits} ${spelt}` : quantity.format(value) }
}

function readCommand(written: unknown): AxisValue {
  if (!Array.isArray(written) || written.length === 0 || written.some((word) => typeof word === 'object')) {
    throw new InputError('a command is a list, such as [awk, -f, mine.awk].')
  }
  return { value: JSON.stringify(written.map(String)), label: written.join(' ') }
}

function readChoice(text: string, { choices, joinable }: { choices: readonly string[]; joinable?: true }): string {
  const chosen = (joinable ? text.split('+') : [text]).map((word) => {
    const choice = choices.find((candidate) => candidate === word.trim().toLowerCase())
    if (!choice) throw new InputError(`"${word.trim()}" is unknown. ${suggest(word.trim(), choices)}`)
    return choice
  })
  if (new Set(chosen).size < chosen.length) throw new InputError(`"${text}" names a store twice.`)
  // One order, so that a+b and b+a are the same point.
  return choices.filter((choice) => chosen.includes(choice)).join('+')
}
