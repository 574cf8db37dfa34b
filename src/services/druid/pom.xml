<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>kappabench</groupId>
  <artifactId>druid</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencyManagement>
    <dependencies>
      <!-- The versions that Druid itself ships with. -->
      <dependency>
        <groupId>org.apache.druid</groupId>
        <artifactId>druid</artifactId>
        <version>39.0.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>org.apache.druid</groupId>
      <artifactId>druid-services</artifactId>
      <version>39.0.0</version>
      <exclusions>
        <!-- Native system metrics, which are not in Maven's default repository. -->
        <exclusion>
          <groupId>org.hyperic</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.druid.extensions</groupId>
      <artifactId>druid-kafka-indexing-service</artifactId>
      <version>39.0.0</version>
    </dependency>
  </dependencies>
</project>
