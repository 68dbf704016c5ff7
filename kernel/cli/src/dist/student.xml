<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>student</id>
  <formats>
    <format>tar</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>target/kindling</directory>
      <outputDirectory>.</outputDirectory>
      <excludes>
        <exclude>course/solutions/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
