<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>kindling</groupId>
    <artifactId>kindling</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>kindling-forecast</artifactId>

  <dependencies>
    <dependency>
      <groupId>kindling</groupId>
      <artifactId>kindling-frames</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Spark's own version, so every cluster has it already. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
    </dependency>
  </dependencies>
</project>
