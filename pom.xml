<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>org.twinexp</groupId>
  <artifactId>twinexp</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Secret modular exponentiations, outsourced to two servers that do not collude</description>

  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <modules>
    <module>server</module>
  </modules>

  <properties>
    <java.version>17</java.version>
    <!-- Any fixed time will do: it stands in the jar for the time of the build. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <junit-jupiter.version>5.14.5</junit-jupiter.version>
    <jmh.version>1.37</jmh.version>
    <kernels.mode/>
    <errorprone.version>2.42.0</errorprone.version>
    <google-java-format.version>1.28.0</google-java-format.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <configuration>
            <annotationProcessorPaths>
              <path>
                <groupId>org.openjdk.jmh</groupId>
                <artifactId>jmh-generator-annprocess</artifactId>
                <version>${jmh.version}</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>${google-java-format.version}</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- These linters use the compiler's internals, so no release runs on both JDK 17 and the newest. -->
    <profile>
      <id>recent-jdk</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <errorprone.version>2.53.0</errorprone.version>
        <google-java-format.version>1.30.0</google-java-format.version>
      </properties>
    </profile>
    <!--
      Spotless, Error Prone, NullAway and -Werror for C. A plain build leaves them out, so that it
      is quick and a new compiler cannot stop it.
    -->
    <profile>
      <id>lint</id>
      <properties>
        <kernels.mode>strict</kernels.mode>
        <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/.*</errorprone>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
        <pluginManagement>
          <plugins>
            <plugin>
              <artifactId>maven-compiler-plugin</artifactId>
              <configuration>
                <failOnWarning>true</failOnWarning>
                <showWarnings>true</showWarnings>
                <compilerArgs>
                  <arg>-XDcompilePolicy=simple</arg>
                  <arg>--should-stop=ifError=FLOW</arg>
                </compilerArgs>
                <annotationProcessorPaths combine.children="append">
                  <path>
                    <groupId>com.google.errorprone</groupId>
                    <artifactId>error_prone_core</artifactId>
                    <version>${errorprone.version}</version>
                  </path>
                  <path>
                    <groupId>com.uber.nullaway</groupId>
                    <artifactId>nullaway</artifactId>
                    <version>0.14.4</version>
                  </path>
                </annotationProcessorPaths>
              </configuration>
              <executions>
                <execution>
                  <id>default-compile</id>
                  <configuration>
                    <compilerArgs combine.children="append">
                      <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.twinexp</arg>
                    </compilerArgs>
                  </configuration>
                </execution>
                <execution>
                  <id>default-testCompile</id>
                  <configuration>
                    <compilerArgs combine.children="append">
                      <arg>${errorprone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=org.twinexp</arg>
                    </compilerArgs>
                  </configuration>
                </execution>
              </executions>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>
  </profiles>
</project>
