/**
 * What an attacker is given, what it gives back, and the attacks that apply to every scheme. No
 * type here leads to a victim's input or secret.
 */
@NullMarked
package dev.blindfold.audit.attack;

import org.jspecify.annotations.NullMarked;
