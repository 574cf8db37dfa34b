// With nothing to send, kafkajs 2.2.4 sets a timer for a time long past, over and over. That burns CPU, and Node
// prints a warning about it. Whatever adds a request to the queue asks for a check of its own.
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js'

const { scheduleCheckPendingRequests } = RequestQueue.prototype
RequestQueue.prototype.scheduleCheckPendingRequests = function (this: RequestQueue): void {
  if (this.pending.length > 0) scheduleCheckPendingRequests.call(this)
}
