import { Writer } from '@platformatic/kafka'

/** Members that share a group must agree on this. The bytes are Kafka's consumer protocol, so its tools can show them. */
export const PROTOCOL = 'kappabench-turns-1'

export interface TopicPartitions {
  topic: string
  partitions: number[]
}

/** A member's place among the members. It holds for every topic, and for partitions that are added later. */
export interface Turn {
  index: number
  members: number
}

export function shareOf(all: readonly TopicPartitions[], { index, members }: Turn): TopicPartitions[] {
  return all.map(({ topic, partitions }) => ({
    topic,
    partitions: partitions.filter((each) => each % members === index),
  }))
}

export function encodeSubscription(topics: readonly string[]): Buffer {
  return Writer.create()
    .appendInt16(0)
    .appendArray([...topics], (writer, topic) => writer.appendString(topic, false), false, false)
    .appendInt32(0).buffer
}

export function encodeAssignment(all: readonly TopicPartitions[], turn: Turn): Buffer {
  const appendTopic = (writer: Writer, { topic, partitions }: TopicPartitions): unknown =>
    writer.appendString(topic, false).appendArray(partitions, (inner, each) => inner.appendInt32(each), false, false)
  // The turn is the user data: eight bytes.
  return Writer.create()
    .appendInt16(0)
    .appendArray(shareOf(all, turn), appendTopic, false, false)
    .appendInt32(8)
    .appendInt32(turn.index)
    .appendInt32(turn.members).buffer
}

export function decodeTurn(assignment: Buffer): Turn {
  return {
    index: assignment.readInt32BE(assignment.length - 8),
    members: assignment.readInt32BE(assignment.length - 4),
  }
}
