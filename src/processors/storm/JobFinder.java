package kappabench;

import java.io.Serializable;

/** Storm serializes spouts and bolts, so they carry a way to find their job. */
interface JobFinder extends Serializable {
  /** Null once the job has stopped. */
  StormJob find();
}
