/** Designs, builds, keeps and drops the tables of fixed bases. Start at {@link TableCache}. */
package org.twinexp.engine.tables;
