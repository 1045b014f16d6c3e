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

  <properties>
    <!-- bin/plumb sets this: it needs the jars, not the archive. -->
    <plumb.archive.skip>false</plumb.archive.skip>
    <!-- Checked and unchecked builds deliver to the same place. -->
    <plumb.target>${project.basedir}/target</plumb.target>
    <plumb.lib>${plumb.target}/lib</plumb.lib>
    <plumb.root>${project.basedir}/..</plumb.root>
  </properties>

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
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
      <version>4.18</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.plumb.cli.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              <addClasspath>true</addClasspath>
              <classpathLayoutType>custom</classpathLayoutType>
              <customClasspathLayout>$${artifact.groupId}.$${artifact.artifactId}-$${artifact.version}$${dashClassifier?}.jar</customClasspathLayout>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <prependGroupId>true</prependGroupId>
              <outputDirectory>${plumb.lib}.new</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>lib</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- The JVM shares no classes of a signed jar, and would check JGit's signature at every start. -->
                <property name="jgit" value="${plumb.lib}.new/org.eclipse.jgit.org.eclipse.jgit-${jgit.version}.jar"/>
                <jar destfile="${jgit}.unsigned">
                  <zipfileset src="${jgit}" excludes="META-INF/*.SF,META-INF/*.RSA,META-INF/MANIFEST.MF"/>
                </jar>
                <move file="${jgit}.unsigned" tofile="${jgit}"/>
                <copy file="${project.build.directory}/${project.build.finalName}.jar" tofile="${plumb.lib}.new/plumb.jar"/>
                <!-- Swapped in whole, so that no jar changes under a Plumb that is running. -->
                <delete dir="${plumb.lib}"/>
                <move file="${plumb.lib}.new" tofile="${plumb.lib}"/>
                <touch file="${plumb.lib}/built"/>
                <!-- This first run also makes the class-data archive. -->
                <exec executable="sh" output="${project.build.directory}/plumb.bash" logError="true" failonerror="true" osfamily="unix">
                  <env key="PLUMB_BUILT" value="yes"/>
                  <arg file="${plumb.root}/bin/plumb"/>
                  <arg line="completion bash"/>
                </exec>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${plumb.archive.skip}</skip>
              <target>
                <property name="top" value="plumb-${project.version}"/>
                <tar destfile="${plumb.target}/${top}.tar.gz" compression="gzip" longfile="posix">
                  <tarfileset dir="${plumb.root}" prefix="${top}" includes="bin/plumb" filemode="755"/>
                  <tarfileset dir="${plumb.root}" prefix="${top}" includes="LICENSE,README.md,docs/**,examples/**,manifests/**"/>
                  <tarfileset dir="${plumb.lib}" prefix="${top}/lib" includes="*.jar"/>
                  <tarfileset dir="${project.build.directory}" prefix="${top}/completions" includes="plumb.bash"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
