package dev.blindfold.audit.attack;

/** What an attack works on, and recorded traffic may lack. */
public enum Need {
  INPUTS("the recording has no inputs to compare with"),
  CHOSEN_QUERIES("it needs to run the device, and a recording cannot be run");

  private final String absence;

  Need(String absence) {
    this.absence = absence;
  }

  /** Why an attack does not run without it. */
  public String absence() {
    return absence;
  }
}
