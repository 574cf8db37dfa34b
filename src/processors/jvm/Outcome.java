package kappabench;

/** Is told once, on any thread, how the storing of something ended. */
interface Outcome {
  void succeed();

  void fail();
}
