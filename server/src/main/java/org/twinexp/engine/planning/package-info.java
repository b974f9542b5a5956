/** From the terms of a request to tasks, by cost. Start at {@link Planner}. */
package org.twinexp.engine.planning;
