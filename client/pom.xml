<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.blindfold</groupId>
    <artifactId>blindfold</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>blindfold-client</artifactId>
  <description>The trusted device: classifies private inputs through an untrusted server.</description>

  <properties>
    <test.forks>2</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.blindfold</groupId>
      <artifactId>blindfold-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Found through ServiceLoader. An application whose models run no graph on the device may exclude it. -->
      <groupId>dev.blindfold</groupId>
      <artifactId>blindfold-runtime</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>${httpcore5.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.blindfold</groupId>
      <artifactId>blindfold-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
