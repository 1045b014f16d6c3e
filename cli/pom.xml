<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.plumb</groupId>
    <artifactId>plumb</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>plumb-cli</artifactId>
  <description>The plumb command: the only place where modules are wired together.</description>

  <dependencies>
    <dependency>
      <groupId>dev.plumb</groupId>
      <artifactId>plumb-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plumb</groupId>
      <artifactId>plumb-repo-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plumb</groupId>
      <artifactId>plumb-app-controller</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plumb</groupId>
      <artifactId>plumb-api-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plumb</groupId>
      <artifactId>plumb-sandbox</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
      <version>4.18</version>
    </dependency>
  </dependencies>
</project>
