package dev.blindfold.client.internal.pad;

/**
 * What follows an offloaded layer and can be done in the same pass. Scaling back keeps the order of
 * values, so pooling the integers first gives the same bits for a quarter of the work.
 *
 * @param pool2x2 whether a 2×2 max pool follows
 * @param output the value that the last of these steps writes
 * @param count how many of the plan's steps it stands for
 */
record FusedSteps(boolean relu, boolean pool2x2, int output, int count) {
  /** For the layer that is the plan's step number {@code at}. */
  static FusedSteps after(PadPlan plan, int at) {
    Step.Linear layer = (Step.Linear) plan.steps().get(at);
    FusedSteps soFar = new FusedSteps(false, false, layer.output(), 0);
    for (Step step : plan.steps().subList(at + 1, plan.steps().size())) {
      int value = soFar.output;
      if (value == plan.output()
          || !step.reads().contains(value)
          || plan.steps().stream().filter(other -> other.reads().contains(value)).count() > 1) {
        break;
      }
      if (step instanceof Step.Relu next) {
        soFar = new FusedSteps(true, soFar.pool2x2, next.output(), soFar.count + 1);
      } else if (step instanceof Step.MaxPool pool
          && !soFar.pool2x2
          && layer.shape().window().rows().outputs() > 1
          && layer.shape().window().columns().outputs() > 1
          && pool.window().equals(Pooling.window2x2(layer.shape().window()))) {
        soFar = new FusedSteps(soFar.relu, true, pool.output(), soFar.count + 1);
      } else {
        break;
      }
    }
    return soFar;
  }
}
