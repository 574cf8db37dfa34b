/** A shell script that becomes a JVM, which compiles each method as it meets it and never ends. */
export const compilingJvm = (flag) =>
  `echo 'class Busy { public static void main(String[] words) { for (;;); } }' >Busy.java
   exec java -Xcomp -XX:-UsePerfData ${flag} Busy.java`
