<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>io.keydesk</groupId>
  <artifactId>keydesk</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Keydesk</name>
  <description>A Unity-Catalog-compatible governance service with credential vending</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>api-spec</module>
    <module>identity-stub</module>
    <module>catalog-server</module>
    <module>catalog-cli</module>
    <module>filter-worker</module>
    <module>interop-tests</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <java.version>17</java.version>
    <archunit.version>1.5.1</archunit.version>
    <aws-sdk.version>2.59.7</aws-sdk.version>
    <azure-datalake.version>12.28.0</azure-datalake.version>
    <azure-http.version>1.1.4</azure-http.version>
    <azure-identity.version>1.18.4</azure-identity.version>
    <cel.version>0.15.0</cel.version>
    <commons-csv.version>1.14.1</commons-csv.version>
    <delta.version>4.4.1</delta.version>
    <error-prone.version>2.42.0</error-prone.version>
    <!-- Tests bind 127.0.0.1 by number, a comment may describe just one parameter, and beans are singletons. -->
    <error-prone.checks>-Xep:AddressSelection:OFF -Xep:MissingSummary:OFF -Xep:ThreadLocalUsage:OFF</error-prone.checks>
    <google-auth.version>1.58.0</google-auth.version>
    <google-storage-api.version>v1-rev20260524-2.0.0</google-storage-api.version>
    <guava.version>33.7.2-jre</guava.version>
    <hadoop.version>3.4.3</hadoop.version>
    <hive.version>4.0.1</hive.version>
    <iceberg.version>1.12.0</iceberg.version>
    <jqwik.version>1.9.3</jqwik.version>
    <!-- Up to 5.3 it takes all that follows an IN for a part of its list. -->
    <jsqlparser.version>5.4</jsqlparser.version>
    <nullaway.version>0.14.4</nullaway.version>
    <oidc-sdk.version>11.39</oidc-sdk.version>
    <picocli.version>4.7.7</picocli.version>
    <scim.version>6.0.0</scim.version>
    <spark.version>4.1.1</spark.version>
    <springdoc.version>3.2.0</springdoc.version>
    <thrift.version>0.23.0</thrift.version>
    <unitycatalog.version>0.6.0</unitycatalog.version>
    <!-- The optimizing compiler and a concurrent collector cost a short run more than they give back. Without that compiler
         the JVM picks a code cache so small that it compiles the same methods again and again. Only Linux has huge pages. -->
    <test.jvm>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:-UseCodeCacheFlushing -XX:+UseSerialGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages</test.jvm>
    <parquet.version>1.16.0</parquet.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>software.amazon.awssdk</groupId>
        <artifactId>bom</artifactId>
        <version>${aws-sdk.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- The version that Delta Kernel asks for fails on Java 25. -->
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-api</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-runtime</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>io.keydesk</groupId>
        <artifactId>rig</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <argLine>${test.jvm}</argLine>
            <environmentVariables>
              <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            </environmentVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- bin/test turns this on. A plain build leaves it off, so that it works on JDKs that the linters do not know. -->
    <profile>
      <id>lint</id>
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
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Xlint:rawtypes,unchecked,deprecation</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${error-prone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${error-prone.checks} -Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:ExternalInitAnnotations=jakarta.persistence.Entity</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${error-prone.checks} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
