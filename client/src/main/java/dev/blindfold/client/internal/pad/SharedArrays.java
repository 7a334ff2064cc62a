package dev.blindfold.client.internal.pad;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives a value the array of one of its size that nothing reads any more, which is often still in
 * the cache. Every step can write over its own input.
 */
final class SharedArrays {
  private SharedArrays() {}

  /** For each value, the one whose array it uses. */
  static int[] owners(PadPlan plan) {
    List<Step> steps = plan.steps();
    int[] lastRead = new int[plan.values().size()];
    for (int at = 0; at < steps.size(); at++) {
      for (int value : steps.get(at).reads()) {
        lastRead[value] = at;
      }
    }
    lastRead[plan.output()] = steps.size();

    int[] owners = IntStream.range(0, lastRead.length).toArray();
    Map<Integer, Deque<Integer>> spare = new HashMap<>();
    for (int at = 0; at < steps.size(); at++) {
      for (int value : steps.get(at).reads()) {
        if (lastRead[value] == at && plan.floats(value) > 0) {
          // A step may read one value twice.
          lastRead[value] = -1;
          spare.computeIfAbsent(plan.floats(value), _ -> new ArrayDeque<>()).push(owners[value]);
        }
      }
      for (int value : steps.get(at).writes()) {
        Deque<Integer> fitting = spare.get(plan.floats(value));
        if (fitting != null && !fitting.isEmpty()) {
          owners[value] = fitting.pop();
        }
      }
    }
    return owners;
  }
}
