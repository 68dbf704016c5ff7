<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>kindling</groupId>
    <artifactId>kindling</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>kindling-jupyter</artifactId>

  <properties>
    <lets-plot.version>4.1.0</lets-plot.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>kindling</groupId>
      <artifactId>kindling-frames</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>kindling</groupId>
      <artifactId>kindling-checks</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>kindling</groupId>
      <artifactId>kindling-forecast</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>kindling</groupId>
      <artifactId>kindling-repl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.spencerpark</groupId>
      <artifactId>jupyter-jvm-basekernel</artifactId>
      <version>2.3.0</version>
    </dependency>
    <dependency>
      <groupId>com.github.spullara.mustache.java</groupId>
      <artifactId>compiler</artifactId>
    </dependency>

    <!-- Charts. Kotlin's logger is named for Gradle in their POMs, so Maven needs telling. -->
    <dependency>
      <groupId>org.jetbrains.lets-plot</groupId>
      <artifactId>lets-plot-common</artifactId>
      <version>${lets-plot.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lets-plot</groupId>
      <artifactId>platf-awt-jvm</artifactId>
      <version>${lets-plot.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.microutils</groupId>
      <artifactId>kotlin-logging-jvm</artifactId>
      <version>2.0.5</version>
      <scope>runtime</scope>
    </dependency>

    <!-- The layout of the stage graph. Its POM leaves out the second. -->
    <dependency>
      <groupId>org.eclipse.elk</groupId>
      <artifactId>org.eclipse.elk.alg.layered</artifactId>
      <version>0.12.1</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.xtext</groupId>
      <artifactId>org.eclipse.xtext.xbase.lib</artifactId>
      <version>2.36.0</version>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>
</project>
