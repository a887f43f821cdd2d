package io.keydesk.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --tables 150                             | multiples of 100
            --tables many                            | --tables
            --rows get,put                           | is not one of [liveness, get,
            --database oracle                        | is not one of [h2, postgresql]
            --seconds NaN                            | --seconds needs
            --rounds 0                               | --rounds needs
            --tables 100 --connections 101           | from 1 to 100
            --user ann                               | --user needs --url
            --jar nothing.jar                        | none at nothing.jar
            --jar pom.xml --java-option -XX:StartFlightRecording=filename=a.jfr | absolute path
            --url 127.0.0.1:8080                     | --url needs a scheme
            --url http://127.0.0.1 --database h2     | --database cannot be used with --url
            --url http://127.0.0.1 --admin-token a --user-token u | --url needs --user
            --baseline nothing.jar                   | none at nothing.jar
            --baseline pom.xml --java-option -XX:StartFlightRecording=filename=/a.jfr | cannot be used with --baseline
            --baseline pom.xml --url http://127.0.0.1 | cannot be used with --url
            --fast                                   | --fast
            """)
    void aBadOptionGetsOneSentence(String commandLine, String said) {
        Outcome run = Outcome.of(commandLine);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(said).hasLineCount(1);
    }
}
