package org.twinexp.http.settings;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.catalina.util.NetMaskSet;
import org.jspecify.annotations.Nullable;

/** A set of IP addresses and networks, such as {@code 10.0.0.0/8}. */
public final class Networks {
  private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(?:\\." + OCTET + "){3}");
  private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}.]*:[\\p{XDigit}.:]+");

  private final NetMaskSet masks = new NetMaskSet();

  private Networks() {}

  /** Reads the entries of a setting, or stops the start with its name. */
  static Networks parse(List<String> entries, String setting) {
    Networks networks = new Networks();
    for (int i = 0; i < entries.size(); i++) {
      String entry = entries.get(i).strip();
      String rule = setting + "[" + i + "] must be an address, or a network such as 10.0.0.0/8";
      Rules.require(address(entry.replaceFirst("/\\d{1,3}$", "")) != null, rule);
      Rules.require(networks.masks.addAll(entry).isEmpty(), rule);
    }
    return networks;
  }

  public boolean contains(InetAddress address) {
    return masks.contains(address);
  }

  /** Reads an IP address, and never looks a name up. */
  public static @Nullable InetAddress address(String text) {
    try {
      if (IPV4.matcher(text).matches()) {
        return InetAddress.getByName(text);
      }
      return IPV6.matcher(text).matches() ? InetAddress.getByName("[" + text + "]") : null;
    } catch (UnknownHostException e) {
      return null;
    }
  }
}
