import { type Report, writeReport } from '../report/write-report.ts'

export async function report(directory: string): Promise<void> {
  await showReport(directory)
}

export async function showReport(directory: string): Promise<Report> {
  const written = await writeReport(directory)
  console.log(`${written.answer}\n\n${written.table}\n\nReport: ${written.htmlPath}`)
  return written
}
