package org.twinexp;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.twinexp.lanes.Secrecy;

class ArchitectureTest {
  private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

  @Test
  void importsPointDownward() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("application")
        .definedBy("org.twinexp")
        .layer("http")
        .definedBy("org.twinexp.http..")
        .layer("engine")
        .definedBy("org.twinexp.engine..")
        .layer("algorithm")
        .definedBy("org.twinexp.algorithm..")
        .layer("backend")
        .definedBy("org.twinexp.backend..")
        .layer("lanes")
        .definedBy("org.twinexp.lanes..")
        .whereLayer("http")
        .mayOnlyAccessLayers("engine")
        .whereLayer("engine")
        .mayOnlyAccessLayers("algorithm", "lanes")
        .whereLayer("algorithm")
        .mayOnlyAccessLayers("lanes")
        .whereLayer("backend")
        .mayOnlyAccessLayers("lanes")
        .whereLayer("lanes")
        .mayNotAccessAnyLayer()
        // A request names its secrecy, which keeps its meaning all the way down.
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(), JavaClass.Predicates.equivalentTo(Secrecy.class))
        .check(SOURCE);
  }

  @Test
  void importsPointDownwardWithinTheEngine() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("engine")
        .definedBy("org.twinexp.engine")
        .layer("planning")
        .definedBy("org.twinexp.engine.planning")
        .layer("tables")
        .definedBy("org.twinexp.engine.tables")
        .layer("scheduling")
        .definedBy("org.twinexp.engine.scheduling")
        .whereLayer("planning")
        .mayOnlyAccessLayers("tables", "scheduling")
        .whereLayer("tables")
        .mayOnlyAccessLayers("scheduling")
        .whereLayer("scheduling")
        .mayNotAccessAnyLayer()
        .check(SOURCE);
  }

  @Test
  void importsPointDownwardWithinHttp() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitectureIgnoring(
            resideOutsideOfPackage("org.twinexp.http.."))
        .layer("http")
        .definedBy("org.twinexp.http")
        .layer("admission")
        .definedBy("org.twinexp.http.admission")
        .layer("tomcat")
        .definedBy("org.twinexp.http.tomcat")
        .layer("wire")
        .definedBy("org.twinexp.http.wire")
        .layer("settings")
        .definedBy("org.twinexp.http.settings")
        .whereLayer("admission")
        .mayOnlyAccessLayers("wire", "settings")
        .whereLayer("tomcat")
        .mayOnlyAccessLayers("wire", "settings")
        .whereLayer("wire")
        .mayOnlyAccessLayers("settings")
        .whereLayer("settings")
        .mayNotAccessAnyLayer()
        .check(SOURCE);
  }

  /** NetMaskSet is a plain utility that Tomcat happens to ship. */
  @Test
  void onlyOnePackageTouchesTomcat() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.twinexp.http.tomcat")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "org.apache.catalina..",
                    "org.apache.coyote..",
                    "org.apache.tomcat..",
                    "org.springframework.boot.tomcat..")
                .and(not(simpleName("NetMaskSet"))))
        .check(SOURCE);
  }

  /** Jackson's messages quote their input, so its exceptions must end in one place. */
  @Test
  void onlyTheWireFormatsTouchJackson() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.twinexp.http.wire")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..jackson..")
        .check(SOURCE);
  }

  @Test
  void httpKnowsTheEngineOnlyAsACalculator() {
    noClasses()
        .that()
        .resideInAPackage("org.twinexp.http..")
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("org.twinexp.engine.Engine")
        .check(SOURCE);
  }

  @Test
  void frameworksAndLogsStayAtTheEdge() {
    noClasses()
        .that()
        .resideOutsideOfPackages("org.twinexp", "org.twinexp.http..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.springframework..", "..jackson..", "org.slf4j..")
        .check(SOURCE);
  }

  @Test
  void onlyTheBackEndsCallNativeCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.twinexp.backend")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.sun.jna..", "com.squareup.jnagmp..")
        .check(SOURCE);
  }

  /** It can be freed during a call, which gives wrong results silently. */
  @Test
  void gmpIntegerIsNeverUsed() {
    noClasses().should().dependOnClassesThat().haveSimpleName("GmpInteger").check(SOURCE);
  }
}
