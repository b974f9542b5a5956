package org.twinexp.engine.tables;

import java.util.Optional;

/** Where a request gets its fixed-base tables. */
public interface TableSource {
  /** Tells whether a base is named or keeps coming. */
  boolean knows(TableKey key);

  /** Returns the table that a request would get now, for an estimate. It is not held. */
  Optional<SharedTable> offer(Need need);

  Loan lend();

  /** The tables that one request holds. It serves one thread at a time. */
  interface Loan {
    /** Returns a table if one is cheaper than none. It may have to be built. */
    Optional<SharedTable> take(Need need);

    /** Lets go of all tables. No task may still read or write one. */
    void end();
  }
}
