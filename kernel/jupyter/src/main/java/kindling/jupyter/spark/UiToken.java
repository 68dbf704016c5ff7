package kindling.jupyter.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Admits to the Spark UI only those who came by the link that the kernel shows. */
public final class UiToken extends HttpFilter {
  private static final long serialVersionUID = 1;
  private static final String TOKEN = SparkSettings.newSecret();

  static String link(String uiAddress) {
    return uiAddress + "/jobs/?token=" + TOKEN;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // Cookies are shared between a host's ports, so each kernel's has its own name.
    String name = "kindling-ui-" + ProcessHandle.current().pid();
    Cookie[] cookies = Objects.requireNonNullElse(request.getCookies(), new Cookie[0]);
    if (isToken(request.getParameter("token"))) {
      response.addHeader("Set-Cookie", name + "=" + TOKEN + "; Path=/; HttpOnly; SameSite=Strict");
    } else if (Arrays.stream(cookies)
        .noneMatch(cookie -> cookie.getName().equals(name) && isToken(cookie.getValue()))) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN, "Run %ui in the notebook for the link.");
      return;
    }
    chain.doFilter(request, response);
  }

  private static boolean isToken(@Nullable String given) {
    return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), TOKEN.getBytes(UTF_8));
  }
}
