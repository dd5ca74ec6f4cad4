import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.languagetool.JLanguageTool;
import org.languagetool.Languages;

/** Prints how many errors LanguageTool finds in each line of standard input. */
public class CountErrors {
    public static void main(String[] arguments) throws Exception {
        var tool = new JLanguageTool(Languages.getLanguageForShortCode("en-US"));
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(tool.check(line).size());
        }
    }
}
