/** Threads, the order of jobs, and checkpoints. */
package org.twinexp.engine.scheduling;
